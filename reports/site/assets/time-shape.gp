eval terminal(1150, 3)
set logscale y
eval decades
set format y '%g'
set ylabel 'ns a ray'
unset grid
set grid ytics linecolor rgb '#cccccc'
set xtics scale 0 rotate by 30 right
set xrange [-0.6:rows - 0.4]
set style data histogram
set style histogram clustered gap 1
set style fill solid border linecolor rgb 'white'
plot for [i = 1:series] data using i+1:xtic(1) linetype style(i) fillstyle solid (i <= 7 ? 1 : 0.4)
