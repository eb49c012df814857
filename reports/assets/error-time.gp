eval terminal(580, 3)
set output name.'.svg'
set logscale xy
set format xy '%g'
set xlabel 'ns a ray'
set ylabel 'worst error / bound'
set xrange [0.1:1000]
set yrange [1e-2:3e6]
set pointsize 1.1
set arrow from graph 0, first 1 to graph 1, first 1 nohead dashtype 2 linewidth 1.5 front
plot for [i = 1:series] data using 1:i+1 with linespoints linetype style(i)
