import { FullscreenExitOutlined, FullscreenOutlined } from '@ant-design/icons';
import { Button, Modal, type ModalProps } from 'antd';
import { type ReactNode, useState } from 'react';
import { t } from './language.ts';

/** A dialog that can fill the screen. It is open for as long as it is rendered. */
export function Dialog({ title, width = 950, ...props }: ModalProps): ReactNode {
  const [isFullScreen, setFullScreen] = useState(false);
  const toggle = (
    <Button
      className="dialog-toggle"
      type="text"
      aria-label={isFullScreen ? t('退出全屏') : t('全屏')}
      icon={isFullScreen ? <FullscreenExitOutlined /> : <FullscreenOutlined />}
      onClick={() => setFullScreen(!isFullScreen)}
    />
  );
  return (
    <Modal
      open
      maskClosable={false}
      {...props}
      title={title}
      width={isFullScreen ? '100vw' : width}
      className={isFullScreen ? 'dialog dialog-full' : 'dialog'}
    >
      {props.children}
      {toggle}
    </Modal>
  );
}
