"""What runs beside the pages: jobs, the worker, the relay and backups."""
