[M2] (hashlife 0.1.0)
#R B3/S23
#G 6
#N Glider
#O Richard K. Guy
#C hashlife-checkpoint version=1 cells=c1aca7d91aa8f860ab3e88adb79848c0 generation=0 rule=B3/S23
#C The smallest spaceship: one cell diagonally every 4 generations
$...*$.*.*$..**$
4 1 0 0 0
5 0 0 0 2
#C hashlife-checksum crc32=aa28103f
