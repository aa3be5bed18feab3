"""Loading sentence encoders and the taxonomy."""
