"""JBIG2 (ITU-T T.88): its symbols and where they stand. Whole pages are left to PDFium."""
