"""The folders that commands write. Each module but `folder` defines one kind."""
