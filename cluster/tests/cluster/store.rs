//! The commands on either store, with no Temporal.

use crate::process::Process;
use crate::rows;
use crate::site::Site;

fn alone(site: &Site, line: &str) -> Process {
    Process::start(site.command(line).env_remove("TEMPORAL_ADDRESS"))
}

#[test]
fn with_no_address_it_syncs_either_store_itself() {
    let site = Site::new();
    let _database = site.postgres(&[]);
    for name in ["r0", "r1", "r2", "r3"] {
        site.commit(name, "4.17.20");
    }
    for store in [site.url(), "fleet.sqlite".to_owned()] {
        alone(&site, &format!("add r0 r1 r2 r3 --store {store}")).exits_with(0);
        alone(&site, &format!("sync --store {store}")).exits_with(0).says("4 gathered");
    }
    rows::assert_same(&site, &["past_uses"]);
    assert!(site.embedded("sync").contains("4 unchanged"));
}

#[test]
fn a_question_makes_no_tables_and_a_strangers_are_left_alone() {
    let site = Site::new();
    let _database = site.postgres(&[]);
    alone(&site, "find lodash").exits_with(1).says("there is no fleet in `postgres://127.0.0.1:");
    site.sql().batch_execute("CREATE TABLE orders (id INT); CREATE SCHEMA fleet").unwrap();
    alone(&site, "add r0").exits_with(1).says("the tables of another program");

    // All at once find the schema empty, and one makes the tables.
    let store = format!("--store {}?options=-csearch_path%3Dfleet", site.url());
    let adding = [0, 1, 2, 3].map(|number| alone(&site, &format!("add r{number} {store}")));
    adding.into_iter().for_each(|mut one| _ = one.exits_with(0));
    assert_eq!(alone(&site, &format!("list {store}")).exits_with(0).stdout(), "r0\nr1\nr2\nr3\n");
}

#[test]
fn a_worker_needs_no_superuser_and_a_question_no_right_to_write() {
    let site = Site::new();
    let (_database, _temporal) = (site.postgres(&[]), site.temporal(&[]));
    let roles = "CREATE USER writer PASSWORD 'p@ss/word'; GRANT CREATE ON SCHEMA public TO writer; \
                 CREATE USER reader PASSWORD 'hunter2' IN ROLE pg_read_all_data";
    site.sql().batch_execute(roles).unwrap();
    let store = |user: &str| format!("--store postgres://{user}@127.0.0.1:{}/postgres", site.database_port);
    site.commit("r0", "4.17.20");
    let writer = store("writer:p%40ss%2Fword");
    site.run(&format!("add r0 {writer}")).exits_with(0);
    let _worker = site.worker("worker", &writer, "");

    let reader = |line: &str, password: &str| {
        Process::start(site.command(&format!("{line} {}", store("reader"))).env("PGPASSWORD", password))
    };
    reader("sync", "hunter2").exits_with(0);
    reader("find lodash --fail-if-found", "hunter2").exits_with(7);
    reader("remove r0", "hunter2").exits_with(1).says("permission denied");
    reader("worker", "hunter2").exits_with(1).says("permission denied");
    site.run("worker --mirrors /dev/null/mirrors").exits_with(1).says("cannot keep mirrors in");
    let refused = reader("status", "hunter3").exits_with(1).says("password authentication failed").stderr();
    assert!(!refused.contains("hunter"));
}

#[test]
fn a_certificate_is_checked_when_the_url_asks_for_it() {
    let site = Site::new();
    let script = "new() { name=$1; shift; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes \
                    -subj /CN=$name -keyout $name.key -out $name.pem \"$@\"; } && new root && new stranger && \
                  new server -CA root.pem -CAkey root.key -addext basicConstraints=CA:FALSE \
                    -addext subjectAltName=DNS:localhost";
    Process::start(site.program("sh").args(["-c", script])).exits_with(0);
    let list = |host: &str, options: &str| {
        alone(&site, &format!("list --store {}?{options}", site.url().replace("127.0.0.1", host)))
    };

    let plain = site.postgres(&[]);
    list("localhost", "sslmode=require").exits_with(1).says("does not support TLS");
    drop(plain);
    site.write("postgres/pg_hba.conf", "hostssl all all 127.0.0.1/32 scram-sha-256\n");
    let _database = site.postgres(&["ssl=on", "ssl_cert_file=../server.pem", "ssl_key_file=../server.key"]);
    for options in ["", "sslmode=require&channel_binding=require", "sslmode=verify-full&sslrootcert=root.pem"] {
        list("localhost", options).exits_with(0);
    }
    list("localhost", "sslmode=disable").exits_with(1).says("no encryption");
    list("127.0.0.1", "sslmode=verify-full&sslrootcert=root.pem").exits_with(1).says("not valid for name");
    for options in ["sslmode=verify-full", "sslmode=require&sslrootcert=stranger.pem"] {
        list("localhost", options).exits_with(1).says("UnknownIssuer");
    }
}

#[test]
fn a_server_that_says_nothing_is_given_up_on() {
    let site = Site::new();
    let _silent = std::net::TcpListener::bind(("127.0.0.1", site.database_port)).unwrap();
    alone(&site, &format!("status --store {}?connect_timeout=1", site.url()))
        .exits_with(1)
        .says("did not answer in 2 s");
}

#[test]
fn a_slip_in_the_url_makes_no_file() {
    let site = Site::new();
    for store in ["postgres:/me:hunter2@db/fleet", "host=db password=hunter2"] {
        let mut add = Process::start(site.command("add r0").env("CODEGENIE_STORE", store));
        assert!(!add.exits_with(2).says("no URL of a PostgreSQL database").stderr().contains("hunter2"));
    }
    assert_eq!(std::fs::read_dir(site.path("")).unwrap().count(), 0);
}
