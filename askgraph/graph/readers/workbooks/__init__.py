"""The reader of Excel workbooks: a zip of XML parts comes in, and tables go out."""
