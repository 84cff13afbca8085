"""What a kind of task plugs into on the annotator's side: a step, and the window on a packet."""
