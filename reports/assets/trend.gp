eval terminal(580, 2)
set xlabel 'run'
set yrange [0:top > 0 ? 1.15 * top : 1]
plot data using 1:2 with points linetype 1 pointsize (rows > 300 ? 0.2 : 0.45), \
     for [i = 2:series] data using 1:i+1 with lines linetype 2 linewidth 2.5
