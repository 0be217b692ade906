"""The database and the files under the library, and keeping them safe."""
