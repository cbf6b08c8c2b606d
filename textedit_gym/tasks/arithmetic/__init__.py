"""What AOR, AES and AEC share: reading, evaluating, judging and generating equations."""
