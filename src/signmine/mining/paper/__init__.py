"""The method of Pfister, Charles and Zisserman (2013) as published: the baseline."""
