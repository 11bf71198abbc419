"""The data of the four explorers. Each module has one function that its page calls."""
