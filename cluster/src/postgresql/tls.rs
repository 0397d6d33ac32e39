//! Decides which certificates a database server may show.

use std::path::PathBuf;
use std::sync::Arc;

use codegenie_base::{Cause, Error, Result};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, ring, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;

/// Who may have signed it.
pub(super) enum Trust {
    /// The traffic is hidden from those who listen, and not from one who poses as the server.
    Anyone,
    System,
    File(PathBuf),
}

pub(super) fn connector(trust: &Trust) -> Result<MakeRustlsConnect> {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, and Temporal's client uses it anyway")]
    let provider = Arc::new(ring::default_provider());
    let verifier = AnyCertificate(provider.signature_verification_algorithms);
    let config = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.map_err(|error| Error::failed("cannot set TLS up").because(error))?;
    let config = match trust {
        Trust::Anyone => config.dangerous().with_custom_certificate_verifier(Arc::new(verifier)),
        Trust::System => {
            let none = |_| Error::failed("this machine has no root certificates").hint("name a file in `sslrootcert`");
            return MakeRustlsConnect::with_native_certs().map(|(connector, _)| connector).map_err(none);
        }
        Trust::File(file) => {
            let read = || -> Result<RootCertStore, Cause> {
                let mut roots = RootCertStore::empty();
                for certificate in CertificateDer::pem_file_iter(file)? {
                    roots.add(certificate?)?;
                }
                if roots.is_empty() { Err("it has none in PEM".into()) } else { Ok(roots) }
            };
            let roots = read().map_err(|cause| Error::cannot("read the certificates in", file, cause))?;
            config.with_root_certificates(roots)
        }
    };
    Ok(MakeRustlsConnect::new(config.with_no_client_auth()))
}

/// The server must still hold the certificate's key, which is what channel binding relies on.
#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
