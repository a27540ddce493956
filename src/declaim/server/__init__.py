"""`declaim serve`: the OpenAI speech API, a web page, and the Wyoming protocol."""
