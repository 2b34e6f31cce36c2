"""The methods, on plain arrays. They know no file and no map."""
