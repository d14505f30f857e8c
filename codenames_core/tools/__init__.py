"""What stands beside studies: the aid, Play, tournaments and calibration."""
