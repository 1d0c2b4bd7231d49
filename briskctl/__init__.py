"""Turns brisk on and off, checks a configuration, and watches running processes."""
