"""What a kind of task plugs into on the lead's side: a page, and the study that it shows."""
