"""The page that runs a command on the student's own file."""
