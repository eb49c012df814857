eval sized(580, 80 + 24 * rows)
set logscale x
left = 10**floor(log10(bottom) - 0.1)
set xrange [left:top * 5]
set format x '%g'
set xlabel 'ns a ray'
set yrange [rows - 0.4:-0.6]
set ytics scale 0
unset grid
set grid xtics linecolor rgb '#cccccc'
unset key
plot data using 2:0:(left):2:($0 - 0.35):($0 + 0.35):ytic(1) with boxxyerror linetype 1 fillstyle solid noborder, \
     data using 2:0:(sprintf($2 < 100 ? '%.3g' : '%.0f', $2)) with labels left offset 0.3, 0
