"""Further cameras: each is a node, which tells the server's hub what it sees through a Mosquitto broker."""
