"""What the tests share: data, naive twins of the algorithms, and the list of all jobs."""
