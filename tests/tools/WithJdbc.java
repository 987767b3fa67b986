import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;

/** What test_drivers.py asks of each driver, with JDBC. It logs in by the PG* variables. */
public class WithJdbc {
    public static void main(String[] arguments) throws SQLException {
        String table = arguments[0];
        OffsetDateTime since = OffsetDateTime.parse(arguments[1]);
        int runs = Integer.parseInt(arguments[2]);

        try (Connection connection = connect()) {
            DatabaseMetaData catalog = connection.getMetaData();
            String schema = connection.getSchema();
            String[] kinds = {"TABLE", "VIEW", "FOREIGN TABLE"};
            System.out.printf(
                "{\"tables\": %s, \"columns\": %s, \"counts\": %s, \"events\": %s}",
                names(catalog.getTables(null, schema, "%", kinds), "TABLE_NAME"),
                names(catalog.getColumns(null, schema, table, "%"), "COLUMN_NAME"),
                counts(connection, table, since, runs),
                events(connection, table, since));
        }
    }

    static Connection connect() throws SQLException {
        String url = "jdbc:postgresql://%s:%s/%s".formatted(
            System.getenv("PGHOST"), System.getenv("PGPORT"), System.getenv("PGDATABASE"));
        return DriverManager.getConnection(
            url, System.getenv("PGUSER"), System.getenv("PGPASSWORD"));
    }

    static List<String> names(ResultSet rows, String column) throws SQLException {
        List<String> names = new ArrayList<>();
        while (rows.next()) {
            names.add('"' + rows.getString(column) + '"');
        }
        return names;
    }

    static List<Long> counts(Connection connection, String table, OffsetDateTime since, int runs)
        throws SQLException {
        PreparedStatement statement = connection.prepareStatement("SELECT count(*) FROM " + table
            + " WHERE event_time >= ? AND severity = ANY(?) AND duration_ms > ? AND user_id > ?");
        statement.setObject(1, since);
        statement.setArray(2, connection.createArrayOf("varchar", new String[] {"INFO", "WARN"}));
        statement.setDouble(3, 2.5);

        List<Long> counts = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            statement.setInt(4, run);
            ResultSet rows = statement.executeQuery();
            rows.next();
            counts.add(rows.getLong(1));
        }
        return counts;
    }

    static List<String> events(Connection connection, String table, OffsetDateTime since)
        throws SQLException {
        connection.setAutoCommit(false);
        PreparedStatement statement = connection.prepareStatement(
            "SELECT event_id, event_time, raw FROM " + table + " WHERE event_time >= ? ORDER BY 1");
        statement.setFetchSize(100);
        statement.setObject(1, since);

        List<String> events = new ArrayList<>();
        for (ResultSet rows = statement.executeQuery(); rows.next();) {
            events.add("[%d, %d, %s]".formatted(
                rows.getLong(1), rows.getTimestamp(2).getTime(), rows.getString(3)));
        }
        connection.commit();
        return events;
    }
}
