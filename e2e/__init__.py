"""End-to-end measurement: real servers on loopback, and a client that loads them."""
