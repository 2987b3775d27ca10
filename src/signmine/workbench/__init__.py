"""What lies behind `signmine review`: the server, the lexicon under review, clips on demand, and searching again."""
