"""Results by genre or by kind of reader, and whether newer sources close the gap."""
