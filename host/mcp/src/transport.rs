//! Keeps a stray line from ending the session.

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;

/// Passes over responses. This server asks nothing, and rmcp gives up on one that comes before the handshake.
pub(crate) struct WithoutResponses<T>(pub(crate) T);

impl<T: Transport<RoleServer>> Transport<RoleServer> for WithoutResponses<T> {
    type Error = T::Error;

    fn send(&mut self, item: ServerJsonRpcMessage) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.0.send(item)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            let message = self.0.receive().await?;
            if matches!(message, ClientJsonRpcMessage::Request(_) | ClientJsonRpcMessage::Notification(_)) {
                return Some(message);
            }
        }
    }

    fn close(&mut self) -> impl Future<Output = Result<(), T::Error>> + Send {
        self.0.close()
    }
}
