eval terminal(1150, 3)
set output name.'.svg'
set logscale y
set yrange [*<0.1:*]
set ylabel 'ns a ray'
unset grid
set grid ytics linecolor rgb '#cccccc'
set style data histogram
set style histogram clustered gap 2
set style fill solid border linecolor rgb 'white'
plot for [i = 1:series] data using i+1:xtic(1) linetype style(i) fillstyle solid (i <= 7 ? 1 : i <= 14 ? 0.5 : 0.2)
