[M2] (lifeloom)
#R B3/S23
#N lightweight spaceship
#O John Conway
$$$$$$$.*..*$
4 0 0 1 0
5 0 0 2 0
*$*...*$****$
4 4 0 0 0
5 5 0 0 0
6 0 3 0 6
