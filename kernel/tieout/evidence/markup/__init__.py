"""Readers of formats whose text flows: HTML, Word, Markdown, plain text and company facts."""
