"""Reading and saving files: text, workbooks, PDFs and JSON."""
