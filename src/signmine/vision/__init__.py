"""Video or `.pose` file → signer → joints and mouth."""
