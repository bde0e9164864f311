"""The routes, a file for each part of the page. Each file's `add` puts them on the app."""
