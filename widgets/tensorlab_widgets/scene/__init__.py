"""From facts to a scene: marks, their layout, and the pieces that every picture is made of."""
