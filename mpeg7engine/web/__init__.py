"""The web app and its HTTP interface. It holds no logic: each route calls `Library`."""
