"""The bundled designs."""
