"""What a document is made of, whatever its format: chapters, speakers and omissions."""
