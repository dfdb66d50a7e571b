"""Routes, sign-in, event streams and pages."""
