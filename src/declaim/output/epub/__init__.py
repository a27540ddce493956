"""A read-along book: an EPUB 3 whose media overlays mark each sentence as it is spoken."""
