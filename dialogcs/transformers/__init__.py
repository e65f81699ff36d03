"""The measures as ConvoKit transformers. Each is a thin caller of a function on tables."""
