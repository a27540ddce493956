"""`declaim serve`: the OpenAI speech API, the studio, and the Wyoming protocol."""
