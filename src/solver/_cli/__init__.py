"""The command line. It only asks and renders."""
