"""What joins the game to the camera and to the API."""
