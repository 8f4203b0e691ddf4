"""What a job leaves behind: its folder, which is the record, and the mirror of it in MLflow."""
