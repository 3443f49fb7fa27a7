package wallwalk;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a zone has measured. Times are in seconds, and histograms count from its start.
 *
 * @param prometheus all of it, in Prometheus's text format
 */
public record Metrics(String prometheus) {
    /** {@return each series by its Prometheus name and labels, such as {@code zone_structure_cells}} */
    public Map<String, Double> values() {
        Map<String, Double> values = new TreeMap<>();
        prometheus.lines().filter(line -> !line.isEmpty() && !line.startsWith("#")).forEach(line -> {
            int space = line.lastIndexOf(' ');
            values.put(line.substring(0, space), Double.valueOf(line.substring(space + 1)));
        });
        return Collections.unmodifiableMap(values);
    }
}
