"""The watchers: for each game, frames in and log entries out."""
