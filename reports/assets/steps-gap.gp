eval terminal(580, 3)
set output name.'.svg'
set logscale xy
set format xy '%g'
set xlabel 'gap'
set ylabel 'steps a ray'
set xrange [7e-6:0.15]
set yrange [0.8:3000]
plot for [i = 1:series - laws] data using 1:i+1 with linespoints linetype style(i), \
     for [i = series - laws + 1:series] data using 1:i+1 with lines dashtype series - i + 2 linewidth 2 linecolor rgb '#333333'
