eval terminal(580, 2)
set xlabel 'run'
set xrange [0:*]
set yrange [0:top > 0 ? 1.15 * top : 1]
eval "plot data using 1:2 with points linetype 1 pointsize (rows > 300 ? 0.2 : 0.45)". \
    (laws == 0 ? "" : ", data using 1:3 with lines linetype 2 linewidth 2.5")
