"""Open users' files safely: text, tables and media."""

VIDEOS = {".mp4", ".m4v", ".mkv", ".webm", ".mov", ".ts", ".m2ts", ".mts", ".mpg", ".mpeg", ".mxf", ".avi"}
TRANSCRIPT, ELAN = ".txt", ".eaf"  # the files that may stand for subtitles
