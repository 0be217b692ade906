"""Where frames come from: webcams, streams, phones and files."""
